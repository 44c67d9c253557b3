<?xml version="1.0" encoding="UTF-8"?>
<result>
  <headline>New bridge opens Ferries will run until the autumn.</headline>
  <headline>Spring tide expected</headline>
  <headline>Fish market moves</headline>
</result>
