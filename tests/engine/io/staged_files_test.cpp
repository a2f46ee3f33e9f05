#include "engine/io/staged_files.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

TEST(StagedFiles, ReplaceTheFileBehindALinkAndKeepItsPermissions) {
    namespace fs = std::filesystem;
    ScratchFolder folder;
    const auto private_file = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(folder.write("real", "old"), private_file);
    fs::create_symlink("real", folder / "link");
    StagedFiles files;
    files.add(folder / "link", {bytes_of("new")});
    EXPECT_EQ(read_file(folder / "real"), "old");
    files.commit();
    EXPECT_EQ(read_file(folder / "real"), "new");
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(fs::status(folder / "real").permissions(), private_file);
}

}  // namespace
}  // namespace scatterscope::test
