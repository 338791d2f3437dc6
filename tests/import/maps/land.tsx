<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.10.2" name="land" tilewidth="32" tileheight="28" tilecount="5" columns="5">
 <image source="land.png" width="160" height="28"/>
 <tile id="0" type="grass"/>
 <tile id="1" type="forest">
  <properties>
   <property name="cost" type="int" value="2"/>
   <property name="opaque" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="2" type="water">
  <properties>
   <property name="cost" type="int" value="-1"/>
   <property name="cost.flying" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="team" value="red"/>
  </properties>
 </tile>
</tileset>
