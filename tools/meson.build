# Programs that need the library's insides, built by the scripts that run them.
foreach name : ['kmeans_timer', 'look_constants']
  executable(name, name + '.c', dependencies: likeness_internal, build_by_default: false)
endforeach
