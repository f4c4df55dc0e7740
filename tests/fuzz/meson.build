# Every NAME.c is a libFuzzer target, listed with the number of inputs that takes a few seconds.
fuzzers = {
  'config': 5000,
  'dates': 10000,
  'format': 10000,
  'gltf': 1000,
  'jpeg_dc': 10000,
  'metadata': 10000,
  'page': 5000,
  'swatches': 5000,
  'tag_table': 5000,
  'transcript': 10000,
  'safetensors': 6000,
  'tokenizer': 5000,
  'truth': 8000,
  'vectors': 8000,
}

# Some write each input to a file.
in_memory = {'TMPDIR': '/dev/shm'}

# Only a fuzz build can link them; the others know their flags, for the linter.
foreach name, runs : fuzzers
  program = executable(
    'fuzz_' + name,
    name + '.c',
    dependencies: likeness_internal,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
  if get_option('fuzz')
    arguments = ['-seed=1', '-runs=@0@'.format(runs), '-max_len=32768', '-timeout=20']
    test('fuzz_' + name, program, args: arguments, env: in_memory, suite: 'fuzz', timeout: 300)
  endif
endforeach
