python = find_program('python3')
foreach name : ['man-page', 'flatpak'] + (adw_dep.found() ? ['desktop'] : [])
  test(
    name,
    python,
    args: ['-B', files('test-' + name + '.py')],
    env: test_env,
    protocol: 'tap',
    timeout: 300,
    depends: rankline,
  )
endforeach
