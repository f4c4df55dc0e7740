cmocka = dependency('cmocka', required: false, disabler: true)

# Every unit/test_NAME.c is a cmocka program, built by `meson test` and not by a plain build.
units = [
  'btree',
  'consensus',
  'jpeg_dc',
  'kmeans',
  'matches',
  'threads',
  'tokenizer',
  'visualrank',
]

foreach name : units
  program = executable(
    'test_' + name,
    'unit' / 'test_' + name + '.c',
    dependencies: [likeness_internal, cmocka],
    build_by_default: false,
  )
  test(name, program, args: meson.current_source_dir(), suite: 'unit', timeout: 300)
endforeach

# For the linter: only the library of a build with ThreadSanitizer takes it in.
static_library('tsan-locks', 'tsan/locks.c', dependencies: glib, build_by_default: false)

subdir('fuzz')
