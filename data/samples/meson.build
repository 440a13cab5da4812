foreach name : ['heat-good.clog2', 'heat-slow.clog2']
  configure_file(input: name, output: name, copy: true)
  install_data(name, install_dir: get_option('datadir') / 'rankline' / 'samples')
endforeach
