"""The names in the standard packages that most files import whole, as patterns that match at least those."""


def _any_of(names: str) -> str:
    return "|".join(names.split())


JAVA_LANG = _any_of(
    r"\w+(?:Exception|Error) Appendable AutoCloseable Class(?:Loader|Value) Cloneable Comparable Deprecated "
    r"Enum Error FunctionalInterface IO InheritableThreadLocal Module(?:Layer)? Object Override Package "
    r"Process(?:Builder|Handle)? Readable Record Runnable Runtime SafeVarargs ScopedValue SecurityManager "
    r"Stack(?:TraceElement|Walker) StrictMath SuppressWarnings Thread\w+ Void"
)
JAVA_PACKAGES = {
    "java.util": _any_of(
        r"\w*(?:Exception|Error|Collection|List|Map|Queue|Deque|Set|Iterator|Statistics|Bundle|TimeZone) "
        r"Arrays Base64 \w*Calendar Collections Comparator Currency Date Dictionary Enumeration "
        r"Event(?:Listener\w*|Object) Formatt\w+ Hashtable HexFormat Locale Objects Observ(?:able|er) "
        r"Optional\w* Properties PropertyPermission \w*Random\w* Scanner ServiceLoader Spliterators? Stack "
        r"String(?:Joiner|Tokenizer) Timer(?:Task)? UUID Vector"
    ),
    "java.io": _any_of(
        r"\w*(?:Exception|Error|Stream|Reader|Writer|Input|Output|Filter|Permission) Closeable Console "
        r"Externalizable File(?:Descriptor)? Flushable Object\w+ RandomAccessFile Serial(?:izable)? "
        r"StreamTokenizer"
    ),
}
KOTLIN_DEFAULTS = _any_of(
    r"\w*[aA]rrayOf \w*Array U(?:Byte|Short|Int|Long) \w*(?:Range|Progression|Iterator) Mutable\w+ "
    r"Abstract(?:Mutable)?(?:Collection|List|Map|Set) LinkedHashSet Match(?:Group\w*|Result) RegexOption "
    r"Annotation\w* DeepRecursive\w+ Function\d* Grouping IndexedValue Jvm\w+ KotlinVersion OptIn "
    r"RandomAccess Sequence Suppress Target Retention Throws Volatile Synchronized Transient Typography "
    r"Charsets lazyOf naturalOrder reverseOrder nulls(?:First|Last) readlnOrNull suspend"
)
SCALA_DEFAULTS = _any_of(
    r"AnyVal App Array Console Either Enumeration Equiv Fractional Function\d+ IndexedSeq Integral "
    r"IterableOnce Option Partial(?:Function|Ordering) Seq Symbol Tuple\d* ValueOf Vector valueOf"
)
SWIFT_STANDARD = _any_of(
    r"(?:Any|Async|Checked|Closed|Coding|Contiguous|Custom|Expressible|Key|Lazy|Mutable|Partial|Random|Raw|"
    r"Throwing|Unicode|Unsafe)[A-Z]\w+ (?:with|unsafe)[A-Z]\w+ U?Int\d* Float\d+ \w+(?:Sequence|Collection) "
    r"Task(?:Group|Local|Priority) \w+Clock Actor ArraySlice CancellationError CommandLine Decoder Encoder "
    r"Hasher MainActor MemoryLayout Mirror Numeric ObjectIdentifier OptionSet Slice StaticString Substring "
    r"Unmanaged assertionFailure numericCast preconditionFailure readLine repeatElement sequence type"
)

DOTNET = _any_of(
    r"\w*(?:Exception|Attribute|EventArgs|Comparer|Stream|Reader|Writer|Encoding|Enumerable|Enumerator) "
    r"\w*(?:Collection|Dictionary|List|Queue|Queryable|Set|Span|Memory|Tuple|Disposable) "
    r"(?:Array|Async|Cancellation|Date|Directory|Drive|Event|File|GC|Http|Runtime|Semaphore|Thread|Time|"
    r"Type|U?Int|Uri|Value|Wait|Weak)(?:[A-Z\d]\w*)? "
    r"Task(?:Completion\w+|Factory|Scheduler|Status|\w+Options|Extensions)? String\w* Console\w* "
    r"I(?:Async\w+|Cloneable|Comparable|Convertible|Equatable|Format\w+|Grouping|Lookup|Observ\w+|"
    r"\w*Parsable|Progress|ServiceProvider) "
    r"Activator App(?:Context|Domain) Barrier BitConverter Boolean Buffer Byte Char Comparison Converter "
    r"DBNull DayOfWeek Decimal Decoder Delegate Double Encoder Enum Environment FormattableString Half "
    r"HashCode Index Interlocked KeyValuePair Lazy Lock Lookup MathF Monitor Mutex Nullable Object "
    r"OperatingSystem Parallel\w* Path PeriodicTimer Predicate Progress Random Range Rune SByte "
    r"SearchOption SeekOrigin Single Spin(?:Lock|Wait) Stack SynchronizationContext Timeout Timer Version "
    r"Void Volatile \w*ResetEvent\w* ReaderWriterLock\w* ExecutionContext CountdownEvent LinkedListNode"
)
DOTNET_PACKAGES = dict.fromkeys(
    (
        "System",
        "System.Collections.Generic",
        "System.IO",
        "System.Linq",
        "System.Text",
        "System.Threading",
        "System.Threading.Tasks",
    ),
    DOTNET,
)

_MATH = _any_of(
    r"(?:a?(?:sin|cos|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp(?:2|m1)?|fabs|fdim|floor|fma[x]?|fmin|fmod|"
    r"frexp|hypot|ldexp|[lt]gamma|log(?:10|1p|2|b)?|modf|nan|nextafter|pow|remainder|l*rint|l*round|sqrt|"
    r"trunc)[fl]?"
)
CPP_STD = _any_of(
    f"{_MATH} "
    r"[a-z_]+_(?:t|v|if|n|of|cast|error|ptr|view|bound|element|copy|back|backward|sum|heap|distribution) "
    r"(?:is|make|to|set|bit|count[lr]|remove|add|unordered|uninitialized|"
    r"atomic|basic|shared|find|ranges)_\w+ "
    r"\w*(?:stream|string|sort|iterator|mutex|lock|queue|permutation|inserter|scan|partition) "
    r"sto(?:[idf]|u?ll?) abs accumulate addressof advance any apply array async atomic begin bind "
    r"binary_search bitset byte byteswap c?r?(?:begin|end) c(?:in|out|err|log) clamp complex copy count "
    r"data deque distance empty endl equal exception exchange expected fill find for_each format forward "
    r"function future gcd generate get getline greater hash identity includes invoke iota lcm lerp less "
    r"list map max merge midpoint min minmax mismatch move multi(?:map|set) next nullopt optional pair "
    r"plus prev print(?:ln)? promise quoted random_shuffle reduce c?ref regex\w* replace reverse rotate "
    r"rot[lr] sample search set shuffle s?size span stack swap thread tie transform tuple unique "
    r"unreachable variant vector visit"
)
FOUNDATION = _any_of(
    f"{_MATH} "
    r"[a-z\d]+_\w+ arc4random autoreleasepool [A-Z]{2}\w+ [A-Z_\d]+ k[A-Z]\w+ "
    r"(?:Attribute|Date|Dispatch|File|Index|Locale?|Notification|Operation|Process|"
    r"Progress|PropertyList|Run|Sort|Time|Unit)\w* "
    r"\w*(?:Format\w*|Stream|Error|Set|Transformer) Bundle Calendar ComparisonResult Decimal Dimension "
    r"Expression Host Measurement Morphology PersonNameComponents Pipe Port Predicate Scanner Thread "
    r"UndoManager UserDefaults"
)
