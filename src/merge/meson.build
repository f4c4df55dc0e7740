sources += files(
  'contents.c',
  'ferry.c',
  'files.c',
  'frame.c',
  'merge.c',
)
