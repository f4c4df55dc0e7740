sources += files(
  'arena.c',
  'choice.c',
  'desk.c',
  'error.c',
  'image.c',
  'library.c',
  'outfile.c',
  'path.c',
  'pool.c',
  'select.c',
)
