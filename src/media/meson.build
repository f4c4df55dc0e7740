sources += files(
  'develop.c',
  'format.c',
  'gate.c',
  'jpeg.c',
  'jpeg_dc.c',
  'jpeg_dc_header.c',
  'jpeg_dc_scan.c',
  'jpeg_dc_stream.c',
  'jpeg_dc_tables.c',
  'jpeg_trap.c',
  'preview.c',
  'raster.c',
  'reader.c',
  'srgb.c',
)
libraries += [dependency('lcms2'), dependency('libexif'), dependency('libjpeg')]
