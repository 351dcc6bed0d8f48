#include "tests/support/process.h"

namespace trowel::test {

Path built_program(std::string_view name) {
    return data_folder().parent_path().parent_path() / "bin" / name;
}

}  // namespace trowel::test
