// Makes MinGW's runtime behave as Linux's does, before main.

#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <locale>

#if _GLIBCXX_RELEASE < 13
/// This is how such a library makes a path of narrow text, and its own takes each byte for a letter. Ours takes UTF-8.
std::codecvt_base::result std::codecvt<wchar_t, char, std::mbstate_t>::do_in(state_type&, const char* from,
                                                                             const char* from_end,
                                                                             const char*& from_next, wchar_t* to,
                                                                             wchar_t* to_end, wchar_t*& to_next) const {
    const int size = MultiByteToWideChar(CP_UTF8, 0, from, from_end - from, to, to_end - to);
    from_next = size > 0 ? from_end : from;
    to_next = to + size;
    return from_next == from_end ? ok : error;
}
#endif

namespace trowel::os {

/// cmake/system.cmake has every program link this, since nothing calls it.
extern "C" [[gnu::constructor]] void trowel_prepare_runtime() {
    for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
}

}  // namespace trowel::os
