# What `cmake --install` gives. No installed file names the prefix, so the whole may be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS carom_static carom_shared EXPORT carom
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
if(CAROM_FILES)
  install(TARGETS carom_files_static carom_files_shared EXPORT carom)
  list(TRANSFORM CAROM_FILES_LIBRARIES REPLACE "^(.*/lib)?([^./]+).*$" "-l\\2" OUTPUT_VARIABLE files_flags)
  list(JOIN files_flags " " files_flags)
  configure_file(cmake/carom_files.pc.in carom_files.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/carom_files.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
install(DIRECTORY include/carom TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
if(CAROM_PROGRAM)
  install(TARGETS carom_program)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/carom)
install(EXPORT carom NAMESPACE carom:: FILE carom-targets.cmake DESTINATION ${package})
write_basic_package_version_file(carom-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/carom-config.cmake ${PROJECT_BINARY_DIR}/carom-config-version.cmake
        DESTINATION ${package})

file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/carom.pc.in carom.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/carom.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
