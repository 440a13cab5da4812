<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.rankline.Rankline" path="/org/rankline/Rankline/">
    <key name="window-size" type="(ii)"><default>(1360, 840)</default></key>
    <key name="maximized" type="b"><default>false</default></key>
    <key name="side-pane" type="b"><default>true</default></key>
    <key name="side-width" type="i"><default>340</default></key>
    <key name="bottom-page" type="s"><default>''</default></key>
    <key name="bottom-height" type="i"><default>220</default></key>
    <key name="export-folder" type="ay"><default>b''</default></key>
    <key name="export-suffix" type="s"><default>'.pdf'</default></key>
    <!-- The newest first; each is the paths of one or two runs. -->
    <key name="recent" type="aaay"><default>[]</default></key>
  </schema>
</schemalist>
