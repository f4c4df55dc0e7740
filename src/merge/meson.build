sources += files(
  'contents.c',
  'ferry.c',
  'files.c',
  'merge.c',
  'skeleton.c',
)
