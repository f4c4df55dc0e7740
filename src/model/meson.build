sources += files(
  'config.c',
  'dense.c',
  'download.c',
  'encoder.c',
  'hub.c',
  'hub_cache.c',
  'identity.c',
  'language.c',
  'loader.c',
  'matmul.c',
  'model.c',
  'parts.c',
  'rack.c',
  'safetensors.c',
  'tokenizer.c',
  'vision.c',
  'vocabulary.c',
)

# oneDNN and libcurl are loaded when a model is first run or fetched, so only their headers are
# needed here. oneDNN comes with no pkg-config file.
cc.has_header('dnnl.h', required: true)
libraries += [
  dependency('jansson'),
  dependency('libcurl').partial_dependency(compile_args: true, includes: true),
]
