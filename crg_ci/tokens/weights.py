"""What `approx` charges, in hundredths of a token. Written by benchmarks/fit_approx.py."""

# A row is the kind of the character before, a column the character's own, in the same order.
# fmt: off
PAIRS = (
    ( 53, 100, 106, 122, 120,  97,  95, 103,  99,  86,  90,  30,  10, 119, 104),  # newline
    (  0,   0,  12,   9,   7,  96,  37,   9,   4,   7,   1,  88,   9,  26,   3),  # blank
    ( 77,  79,   3,   0,  82,  78,  42,  33,  73,  59,  72, 151,  53,  28,  52),  # vowel
    ( 80,  78,   7,   4,  84,  93,  49,  41,  80,  72,  61,  24,   0,  44,  63),  # consonant
    ( 83,  67,  12,   6,   7,  96,  66,  16,  77,  69,  87,  93, 118,  85,  40),  # capital
    (105, 104, 135, 129, 122,   0,  97,  86, 104,  91, 101,  36,  42,  25, 109),  # digit
    ( 28, 143,  59,  54,  66, 113,  12,  52,  19,  64,   0,  41,  65,  46,  45),  # joiner
    (  0,  89,  79,  71,  88, 106, 104,  42,  23,  20,  25,  43,  95, 153,  26),  # opener
    (  0,  97, 132, 121, 105,  81,  46,  83,   0,  38,  64,  42,  49,  80,  63),  # closer
    (  9, 106, 113,  97,  92,  99,  31,  33,  15,  19,  56,  43, 147,  79,  10),  # quote
    (  0, 101,  66,  87, 119, 108,  43,  54,   3,  29,   4,  56, 176,  52,  24),  # rule
    ( 82, 150,  27,  93,  80,  43,  63,  47, 100,  33,  26,   0,   0,  79,  39),  # accented
    ( 38,  11,   0,   0,  41,  41,   0,  38,  98,  77, 195,  22,  32,   0,  76),  # other alphabets
    ( 92,  67,   0,   0, 133,  43,  71,  57, 117, 105,  23,  48,   0,  48,  90),  # CJK, symbols
    ( 10,  96, 103, 106, 135,  92,  71,  73,  73,  39,  68,  47, 105,  45,  24),  # other
)
# fmt: on
SCRIPTS = (
    0,  # Latin
    8,  # Greek, combining marks
    0,  # Cyrillic
    7,  # Armenian, Hebrew, Arabic
    4,  # Indic, Thai
    4,  # Vietnamese, Georgian
    101,  # symbols
    21,  # kana
    22,  # Han
    5,  # Hangul
    119,  # emoji, other
)
INDENT = 96
LONG_NUMBER = 107
