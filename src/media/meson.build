sources += files(
  'jpeg_dc.c',
  'jpeg_dc_header.c',
  'jpeg_dc_scan.c',
  'jpeg_dc_stream.c',
  'jpeg_dc_tables.c',
)
