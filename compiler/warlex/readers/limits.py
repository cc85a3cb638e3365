"""How much input is too much. Each limit is well above the largest real file."""

MEGABYTE = 1 << 20
LARGEST_FILE = 64 * MEGABYTE
# How far below a folder that was asked for its files can be.
DEEPEST_FOLDER = 50
# What one zip may unpack to, in bytes and in files.
LARGEST_ZIP = 1024 * MEGABYTE
MOST_FILES_IN_A_ZIP = 20_000
# How many times its packed size a zip's member may be, once it is over a megabyte. Real tables reach 30.
GREATEST_EXPANSION = 200
