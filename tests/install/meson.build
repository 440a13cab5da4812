python = find_program('python3')
foreach name : ['man-page', 'flatpak'] + (adw_dep.found() ? ['desktop', 'mnemonics'] : [])
  test(
    name,
    python,
    args: ['-B', files('test-' + name + '.py')],
    env: test_env,
    protocol: 'tap',
    timeout: 300,
    depends: [rankline, catalogues, get_variable('desktop_files', [])],
  )
endforeach
