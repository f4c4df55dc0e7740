# Debian's libvips links GPL libraries, and is slow to start, so only this program uses it.
decoder_sources = files('loaders.c', 'main.c', 'pixels.c', 'raw.c')
decoder_libraries = [
  dependency('libraw', include_type: 'system'),
  dependency('vips', version: '>=8.14', include_type: 'system'),
]
