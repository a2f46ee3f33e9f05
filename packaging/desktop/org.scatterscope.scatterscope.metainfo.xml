<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.scatterscope.scatterscope</id>
  <name>Scatterscope</name>
  <summary>@PROJECT_DESCRIPTION@</summary>
  <developer_name>The Scatterscope developers</developer_name>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Scatterscope computes the wavelet scattering transform of images, with resizing before it and pooling after
      it. It gives the numbers of Kymatio and PyTorch, fast enough to follow your edits.
    </p>
    <ul>
      <li>See the filters, and each map of coefficients laid over its image</li>
      <li>Time the back ends side by side, stage by stage</li>
      <li>Export arrays, figures, and a table of features for a folder of images</li>
    </ul>
  </description>
  <launchable type="desktop-id">scatterscope.desktop</launchable>
  <provides>
    <binary>scatterscope</binary>
    <binary>scatterscope-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="@PROJECT_VERSION@" date="@release_date@"/>
  </releases>
</component>
