#include <thread>

#include "engine/core/parallel.h"
#include "engine/io/fingerprint.h"
#include "engine/system/files.h"
#include "engine/system/libraries.h"
#include "engine/system/process.h"
#include "tests/support/arrays.h"
#include "tests/support/files.h"

namespace scatterscope::test {
namespace {

using os::File;
using os::Lock;

TEST(SystemFile, IsReadWrittenAndResizedAtAnyPlace) {
    ScratchFolder folder;
    const File file = File::open_or_create(folder / "a");
    ASSERT_TRUE(file.write_at(2, bytes_of("c\n\x1A")) && file.write_at(0, bytes_of("ab")));
    EXPECT_EQ(read_file(folder / "a"), "abc\n\x1A");
    std::string read(2, '?');
    EXPECT_TRUE(file.read_at(1, std::as_writable_bytes(std::span(read))));
    EXPECT_EQ(read, "bc");
    ASSERT_TRUE(file.resize(2));
    EXPECT_EQ(file.size(), 2);
    EXPECT_FALSE(file.read_at(1, std::as_writable_bytes(std::span(read))));
    EXPECT_FALSE(File::create(folder / "a"));
    EXPECT_EQ(os::last_error(), std::errc::file_exists);
}

TEST(SystemFile, ALockKeepsOutOthersUntilItsFileIsClosedAndHidesNoBytes) {
    ScratchFolder folder;
    File first = File::open_or_create(folder.write("a", "text"));
    const File second = File::open_or_create(folder / "a");
    EXPECT_EQ(first.try_lock(), Lock::Taken);
    EXPECT_EQ(second.try_lock(), Lock::HeldByAnother);
    EXPECT_EQ(read_file(folder / "a"), "text");
    first.close();
    EXPECT_EQ(second.try_lock(), Lock::Taken);
}

TEST(SystemFile, OnlyTheLastToShareAFolderCanLockIt) {
    const ScratchFolder folder;
    const ScratchFolder other;
    const File first = File::of_folder(folder / "");
    const File second = File::of_folder(folder / ".");
    first.lock_shared();
    second.lock_shared();
    EXPECT_EQ(File::of_folder(other / "").try_lock(), Lock::Taken);
    EXPECT_EQ(first.try_lock(), Lock::HeldByAnother);
    EXPECT_EQ(second.try_lock(), Lock::Taken);
    EXPECT_THAT(folder.names(), testing::IsEmpty());
}

TEST(System, KnowsThisProcess) {
    EXPECT_FALSE(os::has_ended(os::process_number()));
    EXPECT_TRUE(os::has_ended(0x7FFF'FFF0));
    EXPECT_EQ(os::file_of_code(reinterpret_cast<void*>(&os::process_number)), os::program_file());
    EXPECT_EQ(os::program_file().stem(), "engine_tests");
    EXPECT_GT(os::installed_bytes(), os::resident_bytes());
    EXPECT_GT(os::resident_bytes(), 1e6);
}

TEST(System, AThreadThatHadHelpersCanEnd) {
    std::atomic<int> done = 0;
    for (int round = 0; round < 20; ++round) {
        std::jthread([&] { parallel_for(8, 3, {}, [&](Index, int) { ++done; }); }).join();
    }
    EXPECT_EQ(done, 160);
}

}  // namespace
}  // namespace scatterscope::test
