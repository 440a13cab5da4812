foreach name : ['heat-good.clog2', 'heat-slow.clog2']
  import('fs').copyfile(name)
  install_data(name, install_dir: get_option('datadir') / 'rankline' / 'samples')
endforeach
