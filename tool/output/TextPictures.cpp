#include "tool/output/TextPictures.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatAdapters.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace mpitidy::tool {

using checks::BufferMap;
using checks::Timeline;
using Lines = std::vector<std::string>;

/// With its label, a row of a map then fits 80 columns.
constexpr std::int64_t MostCells = 64;
constexpr size_t MostBlocksNamed = 10;

static std::string padded(StringRef Text, size_t Width) {
  return formatv("{0}", fmt_align(Text, AlignStyle::Left, Width));
}

static Lines draw(const Timeline &Drawn) {
  using Mark = Timeline::Mark;
  size_t LaneWidth = 0;
  size_t PlaceWidth = 0;
  for (const Timeline::Step &Each : Drawn.Steps) {
    LaneWidth = std::max(LaneWidth, Each.Lane.size());
    PlaceWidth = std::max(PlaceWidth, Each.Place.size());
  }
  Lines All;
  All.reserve(Drawn.Steps.size() + 1);
  for (const Timeline::Step &Each : Drawn.Steps)
    All.push_back(formatv("{0} {1} | {2} | {3}",
                          " *!"[static_cast<int>(Each.Is)],
                          padded(Each.Lane, LaneWidth),
                          padded(Each.Place, PlaceWidth), Each.Text));
  auto Marks = [&](Mark Is) {
    return is_contained(
        map_range(Drawn.Steps, std::mem_fn(&Timeline::Step::Is)), Is);
  };
  StringRef Fault = "! has no partner, or disagrees with itself";
  for (const Timeline::Link &Each : Drawn.Links)
    if (Each.Is == Timeline::Link::Kind::Race)
      Fault = "! nothing orders these";
    else if (Each.Is == Timeline::Link::Kind::Mismatch)
      Fault = "! these disagree";
  std::string Legend = "legend: who | where | does what";
  if (Marks(Mark::Waits))
    Legend += "; * is stuck here";
  if (Marks(Mark::AtFault))
    Legend += "; " + Fault.str();
  All.push_back(Legend);
  return All;
}

/// Gives each block of a row a letter of its own, as far as the alphabet goes.
/// Digits repeat.
static std::string symbolsOf(const BufferMap::Row &Row) {
  constexpr StringLiteral Letters = "abcdefghijklmnopqrstuvwxyz";
  std::string Symbols;
  for (const BufferMap::Block &Each : Row.Blocks) {
    const bool Suits =
        isDigit(Each.Symbol) ||
        (isAlpha(Each.Symbol) && !is_contained(Symbols, Each.Symbol));
    const size_t Free = Letters.find_first_not_of(Symbols);
    Symbols +=
        Suits ? Each.Symbol : Letters[std::min(Free, Letters.size() - 1)];
  }
  return Symbols;
}

static Lines draw(const BufferMap &Map) {
  std::int64_t Low = 0;
  std::int64_t High = Map.Size;
  size_t LabelWidth = 0;
  for (const BufferMap::Row &Row : Map.Rows) {
    LabelWidth = std::max(LabelWidth, Row.Label.size());
    for (const BufferMap::Block &Each : Row.Blocks) {
      Low = std::min(Low, Each.Begin);
      High = std::max(High, Each.End);
    }
  }
  const std::int64_t Scale = std::max<std::int64_t>(
      1, divideCeilSigned(High / 2 - Low / 2, MostCells / 2));
  // The cells start afresh at both ends of the buffer, so that one unit beyond
  // it shows at any scale.
  const std::int64_t Before = -divideFloorSigned(Low, Scale);
  const std::int64_t Inside = divideCeilSigned(Map.Size, Scale);
  auto CellOf = [&](std::int64_t At) {
    return Before + (At < Map.Size ? divideFloorSigned(At, Scale)
                                   : Inside + (At - Map.Size) / Scale);
  };
  Lines All;
  Lines Keys;
  for (const BufferMap::Row &Row : Map.Rows) {
    std::string Cells(High > Map.Size ? CellOf(High - 1) + 1 : Before + Inside,
                      '.');
    auto Fill = [&](std::int64_t Begin, std::int64_t End, char Symbol) {
      if (Begin < End)
        std::fill(Cells.begin() + CellOf(Begin),
                  Cells.begin() + CellOf(End - 1) + 1, Symbol);
    };
    const std::string Symbols = symbolsOf(Row);
    for (const auto &[Index, Each] : enumerate(Row.Blocks)) {
      Fill(Each.Begin, Each.End, Symbols[Index]);
      if (Each.IsAtFault)
        Keys.push_back(
            formatv("{0} = {1} (at fault)", Symbols[Index], Each.Name));
      else if (Index < MostBlocksNamed &&
               Each.Name != StringRef(&Symbols[Index], 1))
        Keys.push_back(formatv("{0} = {1}", Symbols[Index], Each.Name));
    }
    for (const auto &[Index, One] : enumerate(Row.Blocks))
      for (const BufferMap::Block &Other :
           ArrayRef(Row.Blocks).take_front(Index))
        Fill(std::max(One.Begin, Other.Begin), std::min(One.End, Other.End),
             '#');
    All.push_back(padded(Row.Label, LabelWidth) + "  " +
                  Cells.insert(Before + Inside, "|").insert(Before, "|"));
  }
  All.push_back(formatv(
      "legend: a character is {0} {1}{2}; | = start and end, . = unused, # = "
      "overlap",
      Scale, Map.Unit, Scale == 1 ? "" : "s"));
  if (!Keys.empty())
    All.push_back("legend: " + join(Keys, ", "));
  return All;
}

Lines drawAsText(const checks::Drawing &Picture) {
  if (const auto *Lanes = std::get_if<Timeline>(&Picture))
    return draw(*Lanes);
  if (const auto *Map = std::get_if<BufferMap>(&Picture))
    return draw(*Map);
  return {};
}

} // namespace mpitidy::tool
