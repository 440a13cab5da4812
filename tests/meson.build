test_env = environment(
  {'G_TEST_SRCDIR': meson.current_source_dir(), 'G_TEST_BUILDDIR': meson.current_build_dir()},
)

foreach name : []
  program = executable('test-' + name, 'test-' + name + '.c', dependencies: core_dep)
  test(name, program, env: test_env, protocol: 'tap', timeout: 300)
endforeach
