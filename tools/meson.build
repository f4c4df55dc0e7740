# Programs that make the library's constants, built by the scripts that run them.
executable(
  'look_constants',
  'look_constants.c',
  dependencies: likeness_internal,
  build_by_default: false,
)
