# Software Vulkan (Mesa's lavapipe) and the validation layers. Sourced by ./dev.
#
# Debian 12's lavapipe miscompiles some code, and silently ends a loop after 65,535 iterations. So
# conda-forge's is preferred. It brings an LLVM of its own, and therefore gets its own environment.

mesa_version=26.2
layers_version=1.3.290 # Later ones announce their log file on standard output.
vulkan_env=${XDG_CACHE_HOME:-${HOME:-$build}/.cache}/smelt/mesa-$mesa_version-layers-$layers_version
# The few libraries of the environment that a program must see. Made last, so it marks a whole one.
vulkan_libraries=$vulkan_env/exposed

install_vulkan_env() {
  local packages="mesa-lavapipe=$mesa_version vulkan-validation-layers=$layers_version"
  command -v micromamba >/dev/null || return 1
  say "installing with micromamba into $vulkan_env: $packages"
  micromamba create --yes --prefix "$vulkan_env" --override-channels \
    --channel conda-forge $packages >&2 || return 1
  mkdir -p "$vulkan_libraries"
}

# The driver needs newer libraries than a program, or its OpenGL, would already have loaded.
expose_vulkan_libraries() {
  local library
  for library in "$vulkan_env"/lib/{libstdc++.so.6,libxcb*.so.*,libVkLayer_khronos_validation.*}; do
    [ ! -e "$library" ] || [ -e "$vulkan_libraries/${library##*/}" ] ||
      ln -s "$library" "$vulkan_libraries/"
  done
}

warn_of_system_driver() {
  say "warning: using the system's lavapipe; Debian 12's gives some wrong results." \
    "With micromamba on PATH, ./dev build installs a newer one."
}

set_up_software_vulkan() {
  if [ -d "$vulkan_libraries" ] || install_vulkan_env; then
    expose_vulkan_libraries
    return
  fi
  warn_unless_ci "conda-forge's software Vulkan could not be installed with micromamba"
  if install_packages software_vulkan; then
    warn_of_system_driver
  else
    say "warning: there is no software Vulkan, so ./dev on vulkan will not work"
  fi
}

spirv_validator() {
  if [ -d "$vulkan_libraries" ]; then echo "$vulkan_env/bin/spirv-val"; else echo spirv-val; fi
}

# Sets this shell up so that the program it becomes sees only lavapipe, under the validation layers.
enter_software_vulkan() {
  local prefix=/usr driver layers log=/proc/$$/fd/9
  if [ -d "$vulkan_libraries" ]; then
    prefix=$vulkan_env
    export LD_LIBRARY_PATH=$vulkan_libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  elif on_macos; then
    prefix=$(brew --prefix)
  fi
  if on_macos; then
    export DYLD_FALLBACK_LIBRARY_PATH=$prefix/lib:$(brew --prefix)/lib
    log=/dev/fd/9
  fi
  driver=$(printf '%s:' "$prefix"/share/vulkan/icd.d/lvp_icd*.json)
  layers=$prefix/share/vulkan/explicit_layer.d
  if [ ! -f "${driver%%:*}" ] || [ ! -f "$layers/VkLayer_khronos_validation.json" ]; then
    die "software Vulkan is not installed; ./dev build installs it"
  fi
  [ "$prefix" = "$vulkan_env" ] || warn_of_system_driver

  export VK_DRIVER_FILES=${driver%:} VK_ICD_FILENAMES=${driver%:}
  export VK_LAYER_PATH=$layers VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  export VK_LOADER_DEBUG=${VK_LOADER_DEBUG:-error} NODEVICE_SELECT=1
  export VK_LAYER_SETTINGS_PATH=$root/scripts/vk_layer_settings.txt
  # The layers print to standard output unless given a file, which they truncate: hence a pipe.
  export VK_KHRONOS_VALIDATION_LOG_FILENAME=$log
  exec 9> >(while IFS= read -r line; do printf 'Vulkan Validation: %s\n' "$line"; done >&2)
}
