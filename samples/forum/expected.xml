<?xml version="1.0" encoding="UTF-8"?>
<result>
  <post id="p1">
    <author>crumb42</author>
    <posted>March 3, 2031</posted>
    <line>It rises well, then sinks in the oven.</line>
    <line>80% water, 14 hours.</line>
    <answer>p2</answer>
  </post>
  <post id="p2">
    <author>rye_mod</author>
    <role>moderator</role>
    <posted>March 3, 2031</posted>
    <line>Over-proofed. Try &lt; 10 hours.</line>
    <answer>p4</answer>
  </post>
  <post id="p4">
    <author>crumb42</author>
    <posted>March 5, 2031</posted>
    <line>That worked.</line>
  </post>
  <post id="p3">
    <author>oven7</author>
    <posted>March 4, 2031</posted>
    <line>Mine too.</line>
  </post>
</result>
