<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" visible="yes" title=""/>
    <tab type="modules" visible="yes" title="Libraries" intro="The public headers of each library."/>
  </navindex>
  <group>
    <detaileddescription title="Overview"/>
    <memberdecl>
      <nestedgroups visible="yes" title="Headers"/>
      <typedefs title="Types"/>
      <enums title="Enums"/>
      <variables title="Constants"/>
      <defines title="Macros"/>
      <functions title="Functions"/>
    </memberdecl>
    <memberdef>
      <typedefs title="Types"/>
      <enums title="Enums"/>
      <variables title="Constants"/>
      <defines title="Macros"/>
      <functions title="Functions"/>
    </memberdef>
  </group>
</doxygenlayout>
