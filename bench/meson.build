# Built by the topics that use them.
drivers = {
  'decode_eighth': dependency('libjpeg'),
  'search_calls': likeness,
  'vector_calls': likeness,
}

foreach name, needs : drivers
  executable(name, name + '.c', dependencies: needs, build_by_default: false)
endforeach
