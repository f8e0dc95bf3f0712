# Writes the man page to OUTPUT. Its options are those that PROGRAM prints, so
# the two cannot differ.

execute_process(COMMAND ${PROGRAM} --help
  OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "^.*\nOPTIONS:" "" OPTIONS "${help}")
string(REGEX REPLACE "\n[^ \n][^\n]*" "" OPTIONS "${OPTIONS}")
string(REPLACE "\\" "\\e" OPTIONS "${OPTIONS}")
string(REGEX REPLACE "\n +([-=][^ \n]*( <[^>\n]*>)?) +- +"
  "\n.TP\n.B \\1\n\\\\&" OPTIONS "${OPTIONS}")
string(REGEX REPLACE "\n[ \n]+" "\n" OPTIONS "${OPTIONS}")
string(REPLACE "-" "\\-" OPTIONS "${OPTIONS}")
string(STRIP "${OPTIONS}" OPTIONS)
configure_file(${CMAKE_CURRENT_LIST_DIR}/mpi-tidy.1.in ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
