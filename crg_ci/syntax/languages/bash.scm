(command name: (command_name) @_loader (#any-of? @_loader "source" "." "\\." "load")) @export
(function_definition name: (_) @name body: (_) @body) @definition.function
(program (variable_assignment name: (variable_name) @name) @definition.variable)
(declaration_command (variable_assignment name: (variable_name) @name) @definition.variable)
(declaration_command (variable_name) @name @definition.variable)
