import('pkgconfig').generate(
  shared,
  name: 'likeness',
  description: 'Search photos, video, sound and 3D models by what they are like',
)
install_headers('../include/likeness.h')

custom_target(
  output: 'likeness.1',
  command: [program, '--manual'],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

completions = {
  'likeness.bash': 'bash-completion/completions/likeness',
  'likeness.fish': 'fish/vendor_completions.d/likeness.fish',
  'likeness.zsh': get_option('prefix') == '/usr' ? 'zsh/vendor-completions/_likeness' : 'zsh/site-functions/_likeness',
}
foreach script, place : completions
  install_data(script, rename: place, install_dir: get_option('datadir'))
endforeach

documents = get_option('datadir') / 'doc/likeness'
install_data('../LICENSE', '../README.md', install_dir: documents)
install_subdir('../docs', install_dir: documents)
install_subdir('../examples', install_dir: documents)
