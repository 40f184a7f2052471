cmake_minimum_required(VERSION 3.18)
project(sayso VERSION 0.1.0 LANGUAGES C)

option(SAYSO_TESTS "Build the tests and benchmarks" OFF)
option(SAYSO_WERROR "Treat warnings as errors" OFF)
set(SAYSO_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${SAYSO_WERROR}>:-Werror>)
if(SAYSO_SANITIZE)
  add_compile_options(-fsanitize=${SAYSO_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SAYSO_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.14)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
  libcrypto libcurl>=7.87 libpcre2-8 libutf8proc libxxhash sqlite3>=3.35)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")

# Without contraction, every tile of a product rounds alike, whatever its shape.
set(kernel_flags -ffp-contract=off -fno-math-errno)
if(SAYSO_SANITIZE)
  # These two checks take vectors out of registers, and make a model a hundred times slower.
  list(APPEND kernel_flags -fno-sanitize=signed-integer-overflow -fno-sanitize-address-use-after-scope)
endif()
set_source_files_properties(src/kernels/portable.c PROPERTIES COMPILE_OPTIONS "${kernel_flags}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(src/kernels/avx2.c
    PROPERTIES COMPILE_OPTIONS "${kernel_flags};-mavx2;-mfma")
  set_source_files_properties(src/kernels/avx512.c
    PROPERTIES COMPILE_OPTIONS "${kernel_flags};-mavx512bw;-mavx512vnni;-mfma")
else()
  list(FILTER library_sources EXCLUDE REGEX "/src/kernels/avx[^/]*$")
endif()

add_library(objects OBJECT ${library_sources})
target_include_directories(objects PUBLIC include PRIVATE src)
target_compile_definitions(objects PRIVATE SAYSO_VERSION="${PROJECT_VERSION}")
target_link_libraries(objects PUBLIC PkgConfig::JANSSON PkgConfig::LIBRARIES Threads::Threads m)

add_library(sayso_static STATIC)
add_library(sayso_shared SHARED)
foreach(library sayso_static sayso_shared)
  target_link_libraries(${library} PUBLIC objects)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME sayso)
endforeach()

# The program sees include/ and not src/, which keeps the public API complete.
file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.c)
if(program_sources)
  add_executable(sayso ${program_sources})
  target_link_libraries(sayso PRIVATE sayso_static)
endif()

if(SAYSO_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
