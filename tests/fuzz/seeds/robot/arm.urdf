<robot name="arm">
<link name="base"><collision><geometry><box size="1 1 1"/></geometry></collision></link>
<link name="boom">
<collision><origin xyz="1 0 0" rpy="0 1.5 0"/><geometry><cylinder radius="0.1" length="1"/></geometry></collision>
<collision><geometry><mesh filename="package://mesh_file/fold.stl" scale="1 -1 1"/></geometry></collision>
</link>
<link name="tip"><collision><geometry><sphere radius="0.1"/></geometry></collision></link>
<link name="twin"><collision><geometry><capsule radius="0.1" length="0.2"/></geometry></collision></link>
<joint name="turn" type="continuous"><parent link="base"/><child link="boom"/><origin xyz="0 0 3"/></joint>
<joint name="slide" type="prismatic"><parent link="boom"/><child link="tip"/><axis xyz="0 0 1"/><limit lower="-1" upper="1"/></joint>
<joint name="follow" type="revolute"><parent link="tip"/><child link="twin"/><mimic joint="turn" multiplier="2"/></joint>
</robot>
