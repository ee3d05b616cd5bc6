(class_specifier name: (type_identifier) @name body: (_) @body) @definition.class
(class_specifier name: [(template_type name: (_) @name) (qualified_identifier scope: (_) @owner name: (type_identifier) @name)] body: (_) @body) @definition.class
(struct_specifier name: [(template_type name: (_) @name) (qualified_identifier scope: (_) @owner name: (type_identifier) @name)] body: (_) @body) @definition.struct
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @base)
(alias_declaration name: (_) @name type: (_) @value) @definition.alias

(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: [
      (field_identifier) @name
      (destructor_name) @name
      (operator_name) @name
      (qualified_identifier scope: (_) @owner name: [(identifier) (destructor_name) (operator_name)] @name)
      (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))
    ] parameters: (_) @parameters)
    (_ (function_declarator declarator: [
      (field_identifier) @name
      (operator_name) @name
      (qualified_identifier scope: (_) @owner name: [(identifier) (operator_name)] @name)
      (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (identifier) @name))
    ] parameters: (_) @parameters))
  ]
  body: (_)? @body) @definition.function
(field_declaration
  type: (_) @type
  declarator: [
    (function_declarator declarator: (field_identifier) @name parameters: (_) @parameters)
    (_ (function_declarator declarator: (field_identifier) @name parameters: (_) @parameters))
  ]) @definition.method

(for_range_loop type: (_) @type declarator: [(identifier) @name (_ (identifier) @name)] right: (_) @each) @definition.variable
(optional_parameter_declaration type: (_) @type declarator: [(identifier) @name (_ (identifier) @name)]) @definition.parameter

(lambda_expression) @scope.function
(for_range_loop) @scope.block
