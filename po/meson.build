find_program('msgfmt')
i18n = import('i18n')
catalogues = i18n.gettext(meson.project_name(), preset: 'glib')[0]
