<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-trowel-map">
    <comment>Trowel map</comment>
    <icon name="trowel"/>
    <glob pattern="*.gtm"/>
    <glob pattern="*.tdm"/>
    <magic>
      <match type="string" offset="0" value="\x89GTM\r\n\x1a\n"/>
    </magic>
  </mime-type>
</mime-info>
