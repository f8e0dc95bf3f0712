#include "tool/output/TextPictures.h"

#include <gtest/gtest.h>

using namespace mpitidy;
using checks::BufferMap;
using checks::Timeline;
using Lines = std::vector<std::string>;

TEST(PicturesTest, ARaceMarksBothAccesses) {
  Timeline Drawn = Timeline::race({"thread 0", {}, "writes 'x'"},
                                  {"stream 's'", {}, "reads 'x'"});
  Drawn.add({"stream 's'", {}, "ends"});
  EXPECT_EQ(tool::drawAsText(Drawn),
            (Lines{"! thread 0   |  | writes 'x'",
                   "! stream 's' |  | reads 'x'", "  stream 's' |  | ends",
                   "legend: who | where | does what; ! nothing orders these"}));
}

TEST(PicturesTest, AMapShowsBlocksThatOverlapOrLieOutside) {
  const BufferMap::Row Row{
      "x", {{-2, 2, "a", 'a'}, {1, 3, "b", 'b'}, {5, 6, "c", 'c'}}};
  EXPECT_EQ(tool::drawAsText(BufferMap{"byte", 4, {Row}}).front(),
            "x  aa|a#b.|.c");
}
