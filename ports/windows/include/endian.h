/* Windows is little-endian. */
#ifndef SPVCACHE_PORTS_WINDOWS_ENDIAN_H
#define SPVCACHE_PORTS_WINDOWS_ENDIAN_H

#define htole64(value) (value)
#define le64toh(value) (value)

#endif
