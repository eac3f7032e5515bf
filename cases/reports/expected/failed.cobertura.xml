<?xml version="1.0" encoding="UTF-8"?>
<coverage version="V" timestamp="NOW" lines-covered="18" lines-valid="24" branches-covered="9" branches-valid="12" line-rate="0.7500" branch-rate="0.7500" complexity="0">
<sources><source>.</source></sources>
<packages>
<package name="arch/arm64" line-rate="1.0000" branch-rate="0.0000" complexity="0">
<classes>
<class name="arch/arm64/a64.c" filename="arch/arm64/a64.c" line-rate="1.0000" branch-rate="0.0000" complexity="0">
<methods/>
<lines>
<line number="1" hits="1" branch="false"/>
<line number="3" hits="1" branch="false"/>
</lines>
</class>
</classes>
</package>
<package name="arch/x86" line-rate="0.5000" branch-rate="0.0000" complexity="0">
<classes>
<class name="arch/x86/code.c" filename="arch/x86/code.c" line-rate="0.5000" branch-rate="0.0000" complexity="0">
<methods/>
<lines>
<line number="1" hits="1" branch="false"/>
<line number="3" hits="0" branch="false"/>
</lines>
</class>
</classes>
</package>
<package name="lib" line-rate="0.7222" branch-rate="0.7500" complexity="0">
<classes>
<class name="lib/new.c" filename="lib/new.c" line-rate="0.0000" branch-rate="0.0000" complexity="0">
<methods/>
<lines>
<line number="1" hits="0" branch="false"/>
<line number="3" hits="0" branch="false"/>
</lines>
</class>
<class name="lib/sign.c" filename="lib/sign.c" line-rate="1.0000" branch-rate="1.0000" complexity="0">
<methods/>
<lines>
<line number="1" hits="5" branch="false"/>
<line number="3" hits="5" branch="true" condition-coverage="100% (2/2)"/>
<line number="4" hits="2" branch="false"/>
<line number="5" hits="3" branch="true" condition-coverage="100% (2/2)"/>
<line number="6" hits="2" branch="false"/>
<line number="7" hits="1" branch="false"/>
</lines>
</class>
<class name="lib/walk.c" filename="lib/walk.c" line-rate="0.7000" branch-rate="0.6250" complexity="0">
<methods/>
<lines>
<line number="1" hits="3" branch="false"/>
<line number="3" hits="3" branch="false"/>
<line number="5" hits="8" branch="true" condition-coverage="75% (3/4)"/>
<line number="6" hits="5" branch="false"/>
<line number="7" hits="3" branch="true" condition-coverage="50% (1/2)"/>
<line number="8" hits="0" branch="false"/>
<line number="10" hits="0" branch="false"/>
<line number="12" hits="3" branch="true" condition-coverage="50% (1/2)"/>
<line number="13" hits="0" branch="false"/>
<line number="14" hits="3" branch="false"/>
</lines>
</class>
</classes>
</package>
<package name="util" line-rate="1.0000" branch-rate="0.0000" complexity="0">
<classes>
<class name="util/helper.c" filename="util/helper.c" line-rate="1.0000" branch-rate="0.0000" complexity="0">
<methods/>
<lines>
<line number="1" hits="4" branch="false"/>
<line number="3" hits="4" branch="false"/>
</lines>
</class>
</classes>
</package>
</packages>
</coverage>
