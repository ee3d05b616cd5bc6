"""What `approx` charges, in hundredths of a token. Written by benchmarks/fit_approx.py."""

# A row is the kind of the character before, a column the character's own, in the same order.
# fmt: off
PAIRS = (
    ( 58, 101, 110, 121, 122,  71,  82,  86,  97,  82,  92,  84, 144,  72, 110),  # newline
    (  1,   0,  12,   8,   0,  91,  40,   7,   2,  19,   4,  66,   3,   3,   6),  # blank
    ( 75,  79,   4,   0,  75,  69,  45,  37,  73,  64,  73, 152,  75,   5,  54),  # vowel
    ( 79,  78,   7,   3,  79,  83,  49,  39,  79,  68,  63,  55,   0,  25,  84),  # consonant
    ( 73,  72,  17,  12,   7, 107,  70,  19,  82,  81,  92, 119,   0,  65,  88),  # capital
    (108, 102, 145, 135, 137,   2,  95,  76, 105,  99,  98,  33,  39,  18,  93),  # digit
    ( 20, 141,  58,  53,  62, 111,  13,  59,  17,  31,   0,  70,  69,  86,  71),  # joiner
    (  0,  94,  85,  73,  90, 102,  76,  55,  20,  40,  32,  51,  49, 119,  30),  # opener
    (  0,  98, 137, 122, 102,  86,  42,  66,   0,  29,  75,  39,  68,  78,  65),  # closer
    (  5, 101, 103,  93,  85,  86,  23,   5,   7,  24,  26,  22, 159,  90,  17),  # quote
    (  0,  99,  55,  91, 114, 112,  43,  67,   1,  40,   4,  69, 127,  95,  38),  # rule
    ( 75, 163,  24,  71,  80,  42,  61,  52, 112,  54,  29,   0,   0,  65,  24),  # accented
    ( 81,  37,  10,   0,  33,  62,  40,  33, 125, 133, 186,  21,  27,   0,  17),  # other alphabets
    (101,  98,   0,   0, 117,  28,  50,  39, 120, 102,  54,  45,   0,  49,  47),  # CJK, symbols
    (  6,  93, 104,  99, 124,  80,  75,  47,  55,  56,  50,  38,  69,  36,  14),  # other
)
# fmt: on
SCRIPTS = (
    0,  # Latin
    8,  # Greek, combining marks
    0,  # Cyrillic
    5,  # Armenian, Hebrew, Arabic
    4,  # Indic, Thai
    3,  # Vietnamese, Georgian
    96,  # symbols
    20,  # kana
    22,  # Han
    4,  # Hangul
    107,  # emoji, other
)
INDENT = 97
LONG_NUMBER = 99
