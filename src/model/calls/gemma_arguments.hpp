#pragma once

#include "model/calls/json_repair.hpp"
