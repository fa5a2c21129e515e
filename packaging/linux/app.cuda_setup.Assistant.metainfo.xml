<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.cuda_setup.Assistant</id>
  <name>CUDA Setup Assistant</name>
  <summary>Get CUDA and cuDNN working</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT OR Apache-2.0</project_license>
  <description>
    <p>
      Finds your NVIDIA card, picks the CUDA and cuDNN that it and its driver support, installs them
      for your account and proves that they work. Every change is shown first and can be undone.
    </p>
  </description>
  <launchable type="desktop-id">cuda-setup.desktop</launchable>
  <provides>
    <binary>cuda-setup</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
