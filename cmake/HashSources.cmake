# Writes a hash of the files that SOURCES lists to OUTPUT, as a C string.
file(STRINGS ${SOURCES} files)
set(hashes "")
foreach(file IN LISTS files)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
file(WRITE ${OUTPUT} "\"${hash}\"\n")
