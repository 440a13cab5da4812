<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/rankline/Rankline">
    <file>rl-filter-pane.ui</file>
  </gresource>
</gresources>
