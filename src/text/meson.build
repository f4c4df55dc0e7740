sources += files(
  'clock.c',
  'exif.c',
  'html.c',
  'iptc.c',
  'labels.c',
  'outline.c',
  'page.c',
  'passage.c',
  'question.c',
  'unicode.c',
  'words.c',
  'xmp.c',
)
libraries += [dependency('expat'), dependency('gumbo')]
