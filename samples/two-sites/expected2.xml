<?xml version="1.0" encoding="UTF-8"?>
<result>
  <lot site="Hammer">
    <item href="item-7.html">Cuckoo clock</item>
    <price>£52</price>
  </lot>
  <lot site="Hammer">
    <item href="item-9.html">Ship's chronometer</item>
  </lot>
</result>
