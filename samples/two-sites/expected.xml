<?xml version="1.0" encoding="UTF-8"?>
<result>
  <lot site="Gavel">
    <item href="/lot/88">Carriage clock</item>
    <price>$140.00</price>
  </lot>
  <lot site="Gavel">
    <item href="/lot/91">Station clock, 60 cm</item>
    <price>$615.00</price>
  </lot>
</result>
