// The formats. Each turns bytes into edges and labels, and says in the report how it read them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/bytes/source.h"
#include "io/reading.h"
#include "io/sample.h"

namespace pr_gpu {

// All but the last four start after the preamble.
void read_table(Source& source, Reading& reading);
void read_adjacency(Source& source, Reading& reading);
void read_degrees(Source& source, Reading& reading);
void read_hadoop(Source& source, Reading& reading);
void read_matrix_market(Source& source, Reading& reading);
void read_konect(Source& source, Reading& reading);
void read_dimacs(Source& source, Reading& reading);
void read_metis(Source& source, Reading& reading);
void read_pajek(Source& source, Reading& reading);
void read_gml(Source& source, Reading& reading);
void read_nodes(Source& source, Reading& reading);
void read_json(Source& source, Reading& reading);
void read_graphml(Source& source, Reading& reading);
void read_parquet(Source& source, Reading& reading);
void read_webgraph(Source& source, Reading& reading, std::string_view properties);

// Whether a file that starts so can only be of that format.
bool is_colon_adjacency(const Sample& sample);
bool is_hadoop(const Sample& sample);
bool is_dimacs(const Sample& sample);
bool is_pajek(const Sample& sample);
bool is_gml(std::string_view start);
bool is_json(std::string_view start);
bool is_xml(std::string_view start);

// Whether a file whose name says so has the format's shape, and not an edge list's.
bool fits_metis(const Sample& sample);
bool fits_matrix_market(const Sample& sample);

// Lists of links may be far longer than a table's rows.
LineRules long_lines();

// From the text of a Java .properties file: the value of the key, or of one that ends in "." and the key.
std::optional<std::string> property(std::string_view properties, std::string_view key);

// Puts it in the report. Throws UsageError for options that the format cannot obey.
void settle_format(std::string_view name, Reading& reading);

// Reads a file in the format that the options name, or else that its content and its name show. `properties`
// is the text of the .properties file beside it, if any.
void read_any_format(Source& source, Reading& reading, std::string_view properties);

}  // namespace pr_gpu
