sources += files(
  'crop.c',
  'develop.c',
  'format.c',
  'gate.c',
  'helper.c',
  'jpeg.c',
  'jpeg_dc.c',
  'jpeg_dc_header.c',
  'jpeg_dc_scan.c',
  'jpeg_dc_stream.c',
  'jpeg_dc_tables.c',
  'jpeg_trap.c',
  'orientation.c',
  'png_file.c',
  'preview.c',
  'raster.c',
  'reader.c',
  'srgb.c',
  'wire.c',
)
libraries += [dependency('lcms2'), dependency('libexif'), dependency('libjpeg')]
libraries += dependency('libpng').partial_dependency(compile_args: true) # loaded on first use
